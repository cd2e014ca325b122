"""The arguments of `enforce run`."""

from argparse import REMAINDER, ArgumentParser

SUMMARY = "run a job unchanged, and say why if it fails"
EXAMPLES = (
    "-- torchrun --nproc-per-node 8 train.py",
    "--hang-after 600 --report /shared/job-7 -- srun python train.py",
    "--watch --inject cudaMalloc:3=cudaErrorMemoryAllocation -- ./app",
    "--name-kernel --exit fix=93 -- ./simulate",
)
EXIT_CODES = """\
exit codes: the job's own code or signal, or what --exit gives; 124 ended by --hang-after,
126 the command cannot be run, 127 it was not found, 2 bad usage"""


def add_to(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION]... -- COMMAND..."
    parser.add_argument(
        "--report",
        metavar="DIR",
        help="where to leave the verdict and its evidence; many nodes may share it "
        "(default: a new temporary folder)",
    )
    parser.add_argument(
        "--job-id",
        metavar="NAME",
        help="give every node the same name, so that they reach one verdict; "
        "not needed under srun, mpirun or torchrun",
    )
    parser.add_argument(
        "--hang-after",
        metavar="SECONDS",
        help="when the job has printed nothing for this long, take its stacks and end it",
    )
    parser.add_argument(
        "--name-kernel",
        action="store_true",
        help="name a faulting kernel by NVIDIA's light core dump. The cost: kernels run slower, "
        "and a fault aborts the process, so there is no exception to catch",
    )
    parser.add_argument(
        "--watch",
        action="store_true",
        help="see the status of every GPU call, and list those that failed",
    )
    parser.add_argument(
        "--inject",
        action="append",
        default=[],
        metavar="CALL[:N]=STATUS",
        help="fail the Nth such call of each process, by default the first; "
        "it implies --watch, and may be repeated",
    )
    parser.add_argument(
        "--exit",
        action="append",
        default=[],
        metavar="ACTION=CODE",
        help="exit with CODE if the verdict's action is ACTION: requeue, replace_node, resize, "
        "fix or unknown; may be repeated",
    )
    parser.add_argument(
        "--rules",
        action="append",
        default=[],
        metavar="FILE",
        help="a file of your own rules for wordings; may be repeated",
    )
    parser.add_argument(
        "job", nargs=REMAINDER, metavar="COMMAND", help="a program and its arguments"
    )
