PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
JAVA := $(if $(JAVA_HOME),$(JAVA_HOME)/bin/java,java)

export PATH := $(BIN):$(PATH)
export SPARK_LOCAL_IP := 127.0.0.1

.PHONY: run test test-slow java

# Segments the sample corpora with the Spark job, each with the dictionary that fits it.
# spark-submit passes all the job's lines to standard output, so standard error holds only Spark's own.
run: java .venv/installed-spark
	@"$(BIN)/python" -m scripts.sample write build/sample/input
	@echo "spark-submit jobs/segment.py --input build/sample/input --output build/sample/output --dictionaries conf/sample/dictionaries"
	@env -u SPARK_HOME "$(BIN)/spark-submit" jobs/segment.py --input build/sample/input \
		--output build/sample/output --dictionaries conf/sample/dictionaries --choose-again \
		2> build/sample/spark.log || { cat build/sample/spark.log >&2; exit 1; }
	@"$(BIN)/python" -m scripts.sample show build/sample/output

test: java .venv/installed-test
	env -u SPARK_HOME "$(BIN)/python" -m pytest -m "not slow"

# Installed packages and killed jobs, and then a real HDFS and a real S3 store, which it installs under build/servers.
test-slow: java .venv/installed-test
	env -u SPARK_HOME "$(BIN)/python" -m pytest -m slow
	env -u SPARK_HOME "$(BIN)/python" -m pytest tests/storage

java:
	@major=$$("$(JAVA)" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p'); [ "$${major:-0}" -ge 17 ] || \
		{ echo "Java 17 or later is missing: install it, or set JAVA_HOME." >&2; exit 1; }

.venv/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Python 3.11 or later is missing: install it, or run make PYTHON=/path/to/python." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | .venv/bin/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
