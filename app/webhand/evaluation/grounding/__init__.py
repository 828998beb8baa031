"""Does webhand find the element that an instruction means?"""
