import static dev.tartan.Elementwise.abs;
import static dev.tartan.Elementwise.bitwiseAnd;
import static dev.tartan.Elementwise.bitwiseRightShift;
import static dev.tartan.Elementwise.bitwiseXor;
import static dev.tartan.Elementwise.complex;
import static dev.tartan.Elementwise.exp;
import static dev.tartan.Elementwise.square;
import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.World;

static final int QUBITS = 18;
static final int LAYERS = 50;

/** Layers of phases and rotations on the state vector of a ring of qubits. */
void main() {
  World.run(this::run);
}

void run(World world) {
  Tensor index = world.arange(1 << QUBITS);
  Tensor cut = world.zeros(FLOAT64, 1 << QUBITS);
  for (int q = 0; q < QUBITS; q++) {
    Tensor next = bitwiseRightShift(index, (q + 1) % QUBITS);
    cut = cut.add(bitwiseAnd(bitwiseXor(bitwiseRightShift(index, q), next), 1));
  }
  Tensor state = world.full(COMPLEX128, Math.pow(2, -QUBITS / 2.0), 1 << QUBITS);
  Tensor flip = world.of(new double[] {0, 1, 1, 0}, 2, 2);
  for (int layer = 0; layer < LAYERS; layer++) {
    double gamma = 0.8 * (layer + 1) / LAYERS;
    double beta = 0.4 * (LAYERS - layer) / LAYERS;
    state = state.mul(exp(complex(world.scalar(0.0), cut.mul(-gamma))));
    Tensor turn = complex(world.eye(2).mul(Math.cos(beta)), flip.mul(-Math.sin(beta)));
    for (int q = 0; q < QUBITS; q++) {
      state =
          Linalg.tensordot(state.reshape(2, -1), turn, new int[] {0}, new int[] {1}).reshape(-1);
    }
  }
  world.println(square(abs(state)).mul(cut).sum().toDouble());
}
