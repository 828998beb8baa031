"""llama.cpp, as it runs in the child process."""
