#include "bench/cli/help.h"

#include "bench/plan/sweep.h"

static const char overview[] =
    "Usage: swingle COMMAND [WORKLOAD] [name=value ...] [OPTION ...]\n"
    "\n"
    "Runs many small, irregular tasks inside one resident GPU kernel, and compares scheduling policies.\n"
    "\n"
    "Commands:\n"
    "  run WORKLOAD [name=value ...]       run once: the answer, checked, and its time\n"
    "  bench [WORKLOAD] [name=v1,v2 ...]   time every combination under every policy; alone, a short tour\n"
    "  list [WORKLOAD]                     show the workloads and their parameters, the policies and the devices\n"
    "  check FILE [name=value ...]         compile a plug-in with no GPU; test it too, if it is a policy\n"
    "  compare OLD.json NEW.json           ratios case by case; exit status 1 on a regression\n"
    "  report RESULTS.json... -o FILE      plots and tables in one HTML file\n"
    "\n"
    "Examples:\n"
    "  swingle bench\n"
    "  swingle run uts tree=T1\n"
    "  swingle bench delay-fmads width=1,32,256 its=64,1k --json\n"
    "  swingle bench --plugin examples/first.cu\n";

static const char run_help[] =
    "Usage: swingle run WORKLOAD [name=value ...] [OPTION ...]\n"
    "\n"
    "Runs a workload once under its default policy, checks the answer, and prints it with the device time.\n"
    "\n"
    "Example: swingle run delay-none shape=spawn depth=12 width=1 --policy fifo\n";

static const char bench_help[] =
    "Usage: swingle bench [WORKLOAD] [name=v1,v2 ...] [OPTION ...]\n"
    "\n"
    "Times every combination of the values under every policy, and each baseline that applies: a warm-up, then\n"
    "repeats in turns, each one checked. A case that fails is recorded and the sweep goes on. With no workload, a\n"
    "short tour.\n"
    "\n"
    "Example: swingle bench delay-fmads width=1,32,256 its=64,1k --policy steal,grid\n";

static const char list_help[] =
    "Usage: swingle list [WORKLOAD] [--plugin FILE] [--json]\n"
    "\n"
    "Shows the workloads with their parameters and defaults, the policies, the baselines and the devices.\n"
    "With a workload, shows only that one.\n";

static const char check_help[] =
    "Usage: swingle check FILE [name=value ...] [--policy A,B] [--backend cpu] [--json]\n"
    "       swingle check POLICY_FILE [policy.tunable=N ...] [--backend NAME] [--seed N] [--repeats N] [--timeout S]\n"
    "\n"
    "Compiles a plugged-in workload, and shows its kernel's registers, spills and shared memory. It needs no GPU:\n"
    "with none, it compiles for sm_90. The exit status is 2 if the file does not compile or breaks a limit.\n"
    "\n"
    "A policy then goes through the conformance suite, on the CPU back end if there is no GPU. If it loses or repeats\n"
    "a task, or a run passes --timeout (default 10), the exit status is 1 and the output has the command to replay "
    "it.\n";

static const char options_help[] =
    "\n"
    "Options:\n"
    "  --policy A,B          policies or baselines to run; `default` is the workload's own choice\n"
    "  --plugin FILE         a workload or policy of your own; may be repeated. A lone workload need not be named\n"
    "  --backend NAME        auto, cuda or cpu; auto takes the CPU back end when there is no GPU\n"
    "  --device N            the GPU to use (default 0)\n"
    "  --repeats N           timed runs (run: 1; bench: until the spread is small or the time is up)\n"
    "  --timeout SECONDS     the limit on each run (default 60)\n"
    "  --seed N              seeds generated input, the policy and the CPU back end's interleaving (default 0)\n"
    "  --queue-capacity N    tasks per procedure in global memory (default: scales with free memory)\n"
    "  --blocks N,M          thread blocks in the kernel; bench takes several (default: all that stay resident)\n"
    "  --metg                with bench delay-fmads: find the shortest tasks that keep half of the peak rate\n"
    "  --slice SECONDS       run in time slices, and show their number, the median and the longest\n"
    "  --counters            from an extra run: time busy, scheduling and idle, lane use, imbalance, waits\n"
    "  --trace FILE          from an extra run: a timeline for Perfetto; if several, t.json gives t.case1.steal.json, "
    "...\n"
    "  --trace-capacity N    the events that a trace keeps (default 1M)\n"
    "  --json, --csv         print the results in that format\n"
    "  -o, --output FILE     print the table, and write the results to FILE: JSON, or CSV with --csv or a .csv name\n"
    "  --shard               with bench -o out.json, under mpirun or srun: each rank writes out.rankN.json\n"
    "  -h, --help            this text; after a command, that command's\n"
    "  --version             the version\n"
    "\n"
    "`swingle list` shows the workloads' parameters and the policies' tunables, which are set as steal.patience=0.\n"
    "Counts may be written 1e6, 4M or 64Ki.\n"
    "Exit status: 0; 1 for a failed run or a wrong answer; 2 for bad usage or input; 130 after Ctrl-C; 143 after "
    "SIGTERM.\n";

void help_print(FILE *stream, enum command command) {
    static const char *const texts[] = {[COMMAND_RUN] = run_help,
                                        [COMMAND_BENCH] = bench_help,
                                        [COMMAND_LIST] = list_help,
                                        [COMMAND_CHECK] = check_help,
                                        [COMMAND_NONE] = overview};
    fputs(texts[command], stream);
    if (command != COMMAND_LIST && command != COMMAND_CHECK)
        fputs(options_help, stream);
    if (command == COMMAND_BENCH)
        fprintf(stream, "A sweep may have up to %d combinations.\n", MAX_CASES);
}
