"""Times scikit-learn's k-means: ten clusters, ten starts."""
import sys
import time

import numpy
from sklearn.cluster import KMeans

rows = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
began = time.perf_counter()
model = KMeans(10, n_init=10, random_state=1).fit(rows)
print("seconds", time.perf_counter() - began, f"(inertia {model.inertia_:.0f})")
