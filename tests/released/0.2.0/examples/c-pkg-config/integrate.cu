// Adaptive quadrature of a narrow peak. An interval halves until Simpson's rule has converged on it.
#include <swingle/procedure.cuh>

struct Interval : swg::Procedure {
    struct Args {
        double peak_width, tolerance;
    };
    struct Payload {
        double from, to;
    };
    struct Totals {
        swg::Sum<double> area;
        swg::Sum<uint64_t> pieces;
    };

    static __device__ double simpson(double width, double from, double to) {
        const auto f = [=](double x) { return width / (width * width + x * x); };
        return (to - from) / 6 * (f(from) + 4 * f((from + to) / 2) + f(to));
    }

    static __device__ void run(swg::Task<Interval> &task, const Payload &span) {
        const double width = task.args.peak_width;
        const double middle = (span.from + span.to) / 2;
        const double coarse = simpson(width, span.from, span.to);
        const double fine = simpson(width, span.from, middle) + simpson(width, middle, span.to);
        if (fabs(fine - coarse) <= task.args.tolerance * fine) {
            task.totals.area.add(fine);
            task.totals.pieces.add(1);
        } else {
            task.spawn<Interval>({span.from, middle});
            task.spawn<Interval>({middle, span.to});
        }
    }
};
