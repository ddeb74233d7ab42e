"""spark-submit jobs/stream.py --input DIR --output DIR --checkpoint DIR [--help]"""

import sys

from vws_core.spark.launch import submit

if __name__ == "__main__":
    sys.exit(submit("stream", sys.argv[1:]))
