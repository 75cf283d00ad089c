package dev.tartan.spark;

import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/** Spark on the loopback interface, in a JVM of its own. */
final class Sessions {
  private Sessions() {}

  /** A driver whose cluster keeps its files in {@code home}. */
  static Subprocess driver(Path home, List<String> flags, Class<?> main, Object... arguments)
      throws IOException {
    // A worker wants an installation. Its executors find the classes on the driver's path.
    Files.createDirectories(home.resolve("jars"));
    List<String> all = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    all.addAll(flags);
    all.add("-Dspark.executor.extraJavaOptions=" + String.join(" ", flags));
    return Subprocess.bareJava(all, main, arguments)
        .in(home)
        .environment(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_DIRS",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME",
                "127.0.0.1"));
  }

  static SparkSession.Builder on(String master) {
    Configurator.setRootLevel(Level.ERROR);
    return SparkSession.builder()
        .master(master)
        .config("spark.log.level", "ERROR")
        .config("spark.ui.enabled", false)
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"));
  }
}
