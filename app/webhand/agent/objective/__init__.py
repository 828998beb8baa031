"""The objective as a checklist: what is asked, and which of its words and values have been used."""
