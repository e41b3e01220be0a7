"""Every file that jevc reads or writes, but for specs."""
