"""spark-submit jobs/segment.py --input DIR --output DIR [--help]"""

import sys

from vws_core.spark.launch import submit

if __name__ == "__main__":
    sys.exit(submit("segment", sys.argv[1:]))
