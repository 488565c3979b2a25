"""Times faiss's k-means: ten clusters, ten starts on its default sample, then every row assigned."""
import sys
import time

import faiss
import numpy

rows = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype="float32")
began = time.perf_counter()
model = faiss.Kmeans(rows.shape[1], 10, nredo=10, seed=1)
model.train(rows)
distances, _ = model.index.search(rows, 1)
print("seconds", time.perf_counter() - began, f"(inertia {distances.sum(dtype='float64'):.0f})")
