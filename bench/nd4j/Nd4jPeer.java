import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Exp;
import org.nd4j.linalg.factory.Nd4j;

/** ND4J's side of the elementwise suite, timed by the method in bench/README.md. */
void main(String[] args) throws IOException {
  int side = 4096;
  double[] values = new double[side * side];
  Arrays.setAll(values, i -> i % 1000 / 1000.0);
  Nd4j.setDefaultDataTypes(DataType.DOUBLE, DataType.DOUBLE);
  Nd4j.getMemoryManager().togglePeriodicGc(false);
  INDArray x = Nd4j.createFromArray(values).reshape(side, side);
  INDArray y = x.mul(x);
  // Writing into one array is ND4J at its best: it neither allocates nor clears a result.
  INDArray out = x.ulike();
  Supplier<INDArray> work =
      switch (args[0]) {
        case "add" -> () -> x.add(y, out);
        case "exp" -> () -> Nd4j.exec(new Exp(x, out));
        case "sum" -> () -> x.sum();
        case "sum axis 0" -> () -> x.sum(0);
        case "sum axis 1" -> () -> x.sum(1);
        default -> throw new IllegalArgumentException("no case " + args[0]);
      };
  double first = seconds(work);
  INDArray result = work.get();
  double checksum = result.mul(result).sumNumber().doubleValue();
  callsInHalfASecond(work);
  List<Double> times = callsInHalfASecond(work);
  String status = Files.readString(Path.of("/proc/self/status"));
  long peak = 1024 * Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
  IO.println("result " + times.get(times.size() / 2) + " " + first + " " + checksum + " " + peak);
}

List<Double> callsInHalfASecond(Supplier<INDArray> work) {
  List<Double> times = new ArrayList<>();
  for (double spent = 0; spent < 0.5 || times.size() < 3; spent += times.getLast()) {
    times.add(seconds(work));
  }
  return times.stream().sorted().toList();
}

double seconds(Supplier<INDArray> work) {
  long start = System.nanoTime();
  work.get();
  return (System.nanoTime() - start) / 1e9;
}
