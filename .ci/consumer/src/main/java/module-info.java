module example {
  requires dev.tartan.io;
}
