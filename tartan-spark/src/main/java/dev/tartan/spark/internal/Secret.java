package dev.tartan.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A key that only a stage's tasks have. It travels with the task, and never between ranks. */
final class Secret implements Serializable {
  static final int BYTES = 32;

  private static final long serialVersionUID = 1;
  private static final String ALGORITHM = "HmacSHA256";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final byte[] key;

  private Secret(byte[] key) {
    this.key = key;
  }

  static Secret random() {
    return new Secret(nonce());
  }

  static byte[] nonce() {
    byte[] bytes = new byte[BYTES];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  Secret derive(String purpose) {
    return new Secret(sign(purpose));
  }

  byte[] sign(String statement, byte[]... nonces) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      for (byte[] nonce : nonces) {
        mac.update(nonce);
      }
      return mac.doFinal(statement.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + ALGORITHM, e);
    }
  }
}
