"""What someone would write without byhand: own_data_peer.py FILE [PICTURE].

It skips studentised residuals, for which statsmodels refits the line once for every row.
"""

import sys

import pandas as pd
import statsmodels.formula.api as smf

file = sys.argv[1]
data = pd.read_excel(file, engine="calamine") if file.endswith(".xlsx") else pd.read_csv(file)
data = data[["x", "y"]].dropna()
model = smf.ols("y ~ x", data=data).fit()
print(data.corr(), data.corr("spearman"), model.summary(), sep="\n")
print(pd.Series(model.get_influence().cooks_distance[0]).nlargest(3))

if len(sys.argv) > 2:
    import matplotlib.pyplot as plt
    from statsmodels.graphics.gofplots import qqplot

    figure, ((points, line), (residuals, normal)) = plt.subplots(2, 2, figsize=(12, 8))
    points.plot(data["x"], data["y"], ".")
    line.plot(data["x"], data["y"], ".")
    line.axline((0, model.params["Intercept"]), slope=model.params["x"])
    residuals.plot(data["x"], model.resid, ".")
    qqplot(model.resid, line="s", ax=normal)
    figure.savefig(sys.argv[2], dpi=168)
