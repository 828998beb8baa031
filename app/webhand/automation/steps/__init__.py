"""What each kind of step does on replay. To add a kind: a record in `format`, its `wording`, and a handler here."""
