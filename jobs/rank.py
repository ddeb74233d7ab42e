"""spark-submit jobs/rank.py --input DIR --dictionaries DIR [--help]"""

import sys

from vws_core.spark.ranking import submit

if __name__ == "__main__":
    sys.exit(submit(sys.argv[1:]))
