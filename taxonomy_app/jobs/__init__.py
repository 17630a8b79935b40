"""Background work. The Job row is the truth; the queue only wakes a worker."""
