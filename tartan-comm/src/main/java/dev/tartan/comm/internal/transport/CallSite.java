package dev.tartan.comm.internal.transport;

/** Finds, in a stack, the place from which the communicator was called. */
public final class CallSite {
  private CallSite() {}

  /** The current thread's call site. */
  public static String here() {
    return in(new Throwable().getStackTrace());
  }

  /**
   * The method that was called and its caller. When that caller is Tartan too, the first frame of
   * the user's program follows.
   */
  public static String in(StackTraceElement[] stack) {
    int entry = -1;
    for (int i = 0; i < stack.length - 1; i++) {
      if (isCommunicator(stack[i])) {
        entry = i;
      } else if (!stack[i].getClassName().matches("(java|jdk)\\..*")) {
        break;
      }
    }
    if (entry < 0) {
      return "an unknown place";
    }
    String site = stack[entry].getMethodName() + " at " + describe(stack[entry + 1]);
    if (stack[entry + 1].getClassName().startsWith("dev.tartan.")) {
      for (int i = entry + 2; i < stack.length; i++) {
        if (!stack[i].getClassName().matches("(java|jdk|dev\\.tartan)\\..*")) {
          return site + ", called from " + describe(stack[i]);
        }
      }
    }
    return site;
  }

  private static String describe(StackTraceElement frame) {
    return frame.getFileName() == null
        ? frame.getClassName() + "." + frame.getMethodName()
        : frame.getFileName() + ":" + frame.getLineNumber();
  }

  private static boolean isCommunicator(StackTraceElement frame) {
    if (!frame.getClassName().startsWith("dev.tartan.comm.")) {
      return false;
    }
    try {
      // The package alone does not tell: this module's tests share it.
      return Class.forName(frame.getClassName(), false, CallSite.class.getClassLoader())
          .getProtectionDomain()
          .equals(CallSite.class.getProtectionDomain());
    } catch (ClassNotFoundException e) {
      return frame.getClassName().contains("$$Lambda");
    }
  }
}
