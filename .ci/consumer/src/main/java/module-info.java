module example {
  requires dev.tartan.arrow;
  requires dev.tartan.io;
}
