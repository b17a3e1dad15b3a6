/* ViennaCL: conjugate gradients on a chain of springs. A step is one solve of 50 iterations. */
#define VIENNACL_WITH_OPENCL
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>

#include <iostream>
#include <map>
#include <vector>

#define _Noreturn
extern "C" {
#include "../../bench/bare/bare.h"
}

enum { UNKNOWNS = 1000, ITERATIONS = 50, WARM_UP_STEPS = 2 };

int main(int count, char **words)
{
    options_keep(words + (count > 0));
    find_device();
    viennacl::ocl::setup_context(0, the_context(), the_device(), new_queue(0));

    std::vector<std::map<unsigned, float>> rows(UNKNOWNS);
    for (unsigned row = 0; row < UNKNOWNS; row++) {
        rows[row][row] = 2;
        if (row > 0)
            rows[row][row - 1] = rows[row - 1][row] = -1;
    }
    viennacl::compressed_matrix<float> stiffness;
    viennacl::copy(rows, stiffness);
    const viennacl::vector<float> load = viennacl::scalar_vector<float>(UNKNOWNS, 1);
    const viennacl::linalg::cg_tag limits(0, ITERATIONS);

    const size_t steps = option("steps", 40);
    int64_t begin_ns = now_ns();
    for (size_t step = 0; step < WARM_UP_STEPS + steps; step++) {
        viennacl::linalg::solve(stiffness, load, limits);
        if (step < WARM_UP_STEPS)
            begin_ns = now_ns();
    }
    viennacl::backend::finish();
    std::cout << "loop_ns " << now_ns() - begin_ns << "\n";
}
