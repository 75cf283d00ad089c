import dev.tartan.*;

void main() {
  Compiled step =
      Compiled.of(
          in -> {
            Tensor u = in.get(0);
            Tensor vertical = u.get(":-2, 1:-1").add(u.get("2:, 1:-1"));
            Tensor around = vertical.add(u.get("1:-1, :-2")).add(u.get("1:-1, 2:"));
            return List.of(u.with(Index.of("1:-1, 1:-1"), around.mul(0.25)));
          });
  World.run(
      world -> {
        Tensor x = world.linspace(0, 1, 1000);
        Tensor plate = Elementwise.square(x.reshape(1000, 1).mul(x));
        world.println(step.repeat(1000, List.of(plate)).get(0).mean().toDouble());
      });
}
