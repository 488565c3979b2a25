"""Times scikit-learn on the three PSP networks: 12-25-25-10, 100 epochs, row by row."""
import sys
import time
import warnings

import numpy
from sklearn.neural_network import MLPClassifier

warnings.simplefilter("ignore")  # that 100 epochs did not converge
rows = numpy.genfromtxt(sys.argv[1], delimiter=",", names=True)
bits = numpy.array([[int(bit) for bit in code] for code in "000 001 010 100 011 101 110 111".split()], float)
values = [numpy.clip((rows["loc"] - 100) // 300, 0, 7), rows["familiarity"], rows["complexity"], rows["level"]]
inputs = numpy.hstack([bits[value.astype(int)] for value in values])
began = time.perf_counter()
for phase, width in ("analysis", 0.1), ("design", 0.1), ("test", 0.05):
    ranges = numpy.minimum(rows[phase] / rows["code"] // width, 9).astype(int)
    MLPClassifier((25, 25), activation="logistic", solver="sgd", alpha=0, batch_size=1, learning_rate_init=0.02, momentum=0.9,
                  nesterovs_momentum=False, max_iter=100, n_iter_no_change=100, random_state=1).fit(inputs, numpy.eye(10)[ranges])
print("seconds", time.perf_counter() - began)
