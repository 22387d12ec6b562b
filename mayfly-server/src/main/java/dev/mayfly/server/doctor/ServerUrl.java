package dev.mayfly.server.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A server's address, as valkey-cli -u takes it. java.net.URI will not do: it refuses the
 * underscores of container names and quotes the password in its errors.
 */
record ServerUrl(
    boolean tls,
    @Nullable String user,
    @Nullable String password,
    String host,
    int port,
    @Nullable String database) {

  private static final Pattern FORM =
      Pattern.compile(
          """
          (?: (?:redis|valkey) (?<tls>s)? :// | (?!.*://) )
          (?: (?: (?<user>[^:]*) : )? (?<password>.*) @ )?
          (?<host> \\[[0-9a-f:.]+] | [\\w.-]+ )?
          (?: : (?<port>\\d{1,5}) )?
          (?: / (?<database> 0 | [1-9]\\d* )? )?
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

  static ServerUrl parse(String url) {
    Matcher parts = FORM.matcher(url.strip());
    int port =
        parts.matches() ? Integer.parseInt(requireNonNullElse(parts.group("port"), "6379")) : 0;
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException(
          "the address must look like redis://[[user]:password@]host[:port][/database]");
    }
    return new ServerUrl(
        parts.group("tls") != null,
        decode(parts.group("user")),
        decode(parts.group("password")),
        requireNonNullElse(parts.group("host"), "127.0.0.1"),
        port,
        parts.group("database"));
  }

  /** The host and port, and never the password. */
  @Override
  public String toString() {
    return host + ":" + port;
  }

  private static @Nullable String decode(@Nullable String part) {
    if (part == null || part.isEmpty()) {
      return null;
    }
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      throw new IllegalArgumentException("write a % in the user or password as %25");
    }
  }
}
