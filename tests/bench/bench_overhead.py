#!/usr/bin/env python3
"""Does cllatency measure what a bare loop measures? Beside it, the bare loop against itself."""

import benchlib
from benchlib import middle, on_gpu, print_figure, ratio, spell, with_interval

CLOSE_SHARE = 0.02
CLOSE_NS = 100
CLOSE_GAP_NS = 300


def is_close(side, bare):
    return abs(middle(side) - middle(bare)) <= max(CLOSE_SHARE * abs(middle(bare)), CLOSE_NS)


def print_table(results, tool, bare, again):
    print(f"  {'medians in us; * beyond 2% and 0.1 us':40} {'cllatency':>10} {'bare':>10}"
          f"  {'cllatency / bare (95%)':26} bare again / bare")
    for name in results:
        ratios = [("  " if is_close(side[name], bare[name]) else "* ")
                  + spell(with_interval(ratio, side[name], bare[name])) for side in (tool, again)]
        print(f"  {name:40} {middle(tool[name]) / 1e3:10.2f} {middle(bare[name]) / 1e3:10.2f}"
              f" {ratios[0]:26} {ratios[1]}")


def print_share(what, names, sides, device=None):
    tool, bare, again = sides
    if not names:
        return
    close, by_itself = (sum(is_close(side[name], bare[name]) for name in names)
                        for side in (tool, again))
    print_figure(f"{what} within 2% or 0.1 us",
                 f"{close} of {len(names)} ({close / len(names):.0%}); the bare loop against "
                 f"itself, {by_itself} ({by_itself / len(names):.0%})",
                 device and "90% on a GPU", device and on_gpu(device, close >= 0.9 * len(names)))


def print_gaps(names, sides, device):
    tool, bare, again = sides
    if not names:
        print_figure("gaps by the kernel clock", "not measured")
        return
    errors, by_itself = ([abs(middle(side[name]) - middle(bare[name])) for name in names]
                         for side in (tool, again))
    close = sum(error <= CLOSE_GAP_NS for error in errors)
    print_figure("gaps by the kernel clock within 0.3 us",
                 f"{close} of {len(names)}, at worst {max(errors) / 1e3:.2f} us off; the bare loop "
                 f"against itself, {max(by_itself) / 1e3:.2f} us",
                 "all on a GPU", on_gpu(device, close == len(names)))


def print_arrival(sides, device):
    tool, bare, again = (side["arrival.seen"] for side in sides)
    estimate = with_interval(ratio, tool, bare)
    print_figure("arrival.seen over the bare loop's",
                 f"{spell(estimate)}; the bare loop against itself, "
                 f"{spell(with_interval(ratio, again, bare))}",
                 "within 3% on a GPU", on_gpu(device, abs(estimate[0] - 1) <= 0.03))


def compare(programs, device, options):
    run_options = ["-e", options.experiments, "--processes", options.processes,
                   "--set", "cold.uncached=0"]
    if options.samples:
        run_options += ["--samples", options.samples]
    benchlib.print_device(device)
    print(f"  {options.rounds} rounds of {options.processes} processes a side")
    results, sides = benchlib.take_turns(programs, device, run_options, options.rounds, 2)
    shares = [name for name in results if results[name]["unit"] != "ns"]
    results = {name: result for name, result in results.items() if name not in shares}
    print_table(results, *sides)
    for name in shares:
        print_figure(name, "{:.1%}; the bare loop's, {:.1%} and {:.1%}".format(
            *(middle(side[name]) for side in sides)))
    print_share("medians", [name for name in results if results[name]["role"] != "info"], sides,
                device)
    print_share("primary medians", [name for name in results if results[name]["role"] == "primary"],
                sides)
    print_gaps([name for name in results if results[name]["clock"] == "kernel"], sides, device)
    if "arrival.seen" in results:
        print_arrival(sides, device)


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("-e", "--experiments", default="default")
    parser.add_argument("--rounds", type=benchlib.positive, default=5)
    parser.add_argument("--processes", type=benchlib.positive, default=3,
                        help="for each side in a round")
    parser.add_argument("--samples", type=benchlib.positive, help="as in cllatency run")
    options = parser.parse_args()
    programs = benchlib.Programs(options.build)
    for device in programs.devices(options.device):
        compare(programs, device, options)


if __name__ == "__main__":
    main()
