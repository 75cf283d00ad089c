import dev.tartan.World;

void main() {
  World.run(world -> world.println(world.arange(0.0, 10.0, 1.0).mul(2).sum().toDouble()));
}
