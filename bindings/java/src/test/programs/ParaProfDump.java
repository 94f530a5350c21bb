import edu.uoregon.tau.perfdmf.CubeDataSource;
import edu.uoregon.tau.perfdmf.FunctionProfile;
import edu.uoregon.tau.perfdmf.UserEventProfile;
import java.io.File;
import java.util.Set;
import java.util.TreeSet;

/** Loads reports through ParaProf's data source and prints every value that it then holds. */
public final class ParaProfDump {
  private ParaProfDump() {}

  public static void main(String[] args) throws Exception {
    for (String path : args) {
      CubeDataSource source = new CubeDataSource(new File(path));
      source.load();
      for (edu.uoregon.tau.perfdmf.Thread thread : source.getAllThreads()) {
        Set<String> lines = new TreeSet<>();
        for (FunctionProfile profile : thread.getFunctionProfiles()) {
          for (int metric = 0; profile != null && metric < source.getNumberOfMetrics(); metric++) {
            lines.add(
                profile.getName().hashCode() // Names run to many kilobytes.
                    + " "
                    + source.getMetricName(metric)
                    + "\t"
                    + profile.getExclusive(metric)
                    + "\t"
                    + profile.getInclusive(metric)
                    + "\t"
                    + profile.getNumCalls());
          }
        }
        thread.getUserEventProfiles().forEachRemaining(event -> lines.add(describe(event)));
        thread
            .getMetaData()
            .entrySet()
            .forEach(pair -> lines.add(pair.getKey().name + " " + pair.getValue().value));
        System.out.println("thread " + thread);
        lines.forEach(System.out::println);
      }
    }
  }

  private static String describe(UserEventProfile e) {
    return e.getName()
        + "\t"
        + e.getNumSamples()
        + "\t"
        + e.getMinValue()
        + "\t"
        + e.getMaxValue()
        + "\t"
        + e.getMeanValue()
        + "\t"
        + e.getSumSquared();
  }
}
