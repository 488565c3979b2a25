"""Times LightGBM or CatBoost, with default settings, on the logarithm of y: the fit alone, or the scoring alone."""
import sys
import time

import numpy
import pandas

path, peer, step = sys.argv[1:4]
inputs = pandas.read_csv(path, dtype={"lang": "category", "kind": "category"})
actual = inputs.pop("y")
if peer == "lightgbm":
    import lightgbm
    model = lightgbm.LGBMRegressor(verbose=-1)  # 100 trees of 31 leaves
else:
    import catboost
    model = catboost.CatBoostRegressor(cat_features=["lang", "kind"], verbose=0, allow_writing_files=False)
began = time.perf_counter()
model.fit(inputs, numpy.log(actual))
fitted = time.perf_counter()
estimates = numpy.exp(model.predict(inputs))
if step == "fit":
    print("seconds", fitted - began, f"(training MAE {(estimates - actual).abs().mean():.0f})")
else:
    print("seconds", time.perf_counter() - fitted)
