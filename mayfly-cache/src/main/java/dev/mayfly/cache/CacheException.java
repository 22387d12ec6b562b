package dev.mayfly.cache;

/** A cache operation did not take effect, or it is not known whether it did. */
public final class CacheException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CacheException(String message, Throwable cause) {
    super(message, cause);
  }
}
