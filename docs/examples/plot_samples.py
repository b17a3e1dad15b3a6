import json
import sys

import matplotlib.pyplot as plt  # type: ignore
import pandas as pd  # type: ignore

with open(sys.argv[1], encoding="utf-8") as file:
    results = pd.json_normalize(json.load(file)["devices"], "results", ["name"])
print(results[results["role"] == "primary"][["name", "id", "median", "p99"]].to_string())

for _, row in results.query("id == 'launch.round_trip' and status == 'ok'").iterrows():
    # A report that was measured with --no-raw has only the median of each process.
    column = "samples" if isinstance(row.get("samples"), list) else "process_medians"
    times = pd.Series(row[column]).explode().dropna().astype(float).sort_values() / 1000
    plt.semilogx(times, times.rank(pct=True), ".-", label=f"{row['name']}: {column}")
plt.gca().set(xlabel="round trip (µs)", ylabel="cumulative share")
plt.legend()
plt.savefig("round_trip.png")
