from scripts.faults.histories import Jobs
from vws_core.spark import run_job
from vws_core.spark.storage import locate
from vws_core.spark.storage.hadoop import Jvm

USER = "nightly"


class Tables(Jobs):
    def __init__(self, spark, folder, output=None):
        super().__init__(spark, folder)
        self.output = output or self.output

    def night(self, **settings):
        return run_job(self.spark, input=self.input.uri, output=self.output.uri, **settings)

    def everything(self):
        return [entry.name for entry in self.output.walk(lambda name: True).entries]


class Administrator:
    def __init__(self, spark, servers):
        self.spark, self.root, self.jvm = spark, servers.hdfs, Jvm(spark)
        self.hadoop = self.jvm.classes.org.apache.hadoop
        self.fs = self.as_user(servers.administrator)

    def as_user(self, name):
        conf = self.spark._jsparkSession.sessionState().newHadoopConf()
        return self.hadoop.fs.FileSystem.get(self.jvm.path(f"{self.root}/").toUri(), conf, name)

    def path(self, location):
        return self.jvm.path(location.uri)

    def give(self, path, group="staff"):
        folder = locate(self.spark, f"{self.root}{path}")
        self.fs.mkdirs(self.path(folder))
        self.fs.setOwner(self.path(folder), USER, group)
        return folder

    def set_acl(self, folder, entries):
        self.fs.setAcl(self.path(folder), self.hadoop.fs.permission.AclEntry.parseAclSpec(entries, True))

    def may_read(self, user, file):
        try:
            self.as_user(user).open(self.path(file)).close()
        except Exception as error:
            assert "Permission denied" in str(error)
            return False
        return True
