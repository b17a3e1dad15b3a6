set datafile separator comma
set terminal svg
set output "grid.svg"
set logscale xy
set xlabel "work-groups"
set ylabel "launch and wait (µs)"
plot "results.csv" using "x":(strcol("series") eq "grid.host" ? column("median") / 1000 : NaN) \
    with points pointtype 7 notitle
