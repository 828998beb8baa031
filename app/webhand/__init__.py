"""webhand: say or show what to do on a website, and watch a local model do it."""
