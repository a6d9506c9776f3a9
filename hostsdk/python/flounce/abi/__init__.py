"""The C headers in ctypes, and the means of calling through them."""
