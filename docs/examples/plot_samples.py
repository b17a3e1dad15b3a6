import json
import sys

import matplotlib.pyplot as plt  # type: ignore
import pandas as pd  # type: ignore

with open(sys.argv[1], encoding="utf-8") as file:
    results = pd.json_normalize(json.load(file)["devices"], "results", ["name"])
print(results[results["role"] == "primary"][["name", "id", "median", "p99"]].to_string())

for _, row in results.query("id == 'launch.round_trip' and status == 'ok'").iterrows():
    samples = pd.Series(row["samples"]).explode().dropna().astype(float).sort_values() / 1000
    plt.semilogx(samples, samples.rank(pct=True), label=row["name"])
plt.gca().set(xlabel="round trip (µs)", ylabel="share of launches")
plt.legend()
plt.savefig("round_trip.png")
