package dev.mayfly.server.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.ReplyException;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.doctor.RuleSummary;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.NetUtil;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Supplier;

/** Decides who may see the admin port, and what each path shows. Any thread may call it. */
final class Site {
  private static final String BASIC = "Basic ";

  private final Supplier<Endpoint> sessions;
  private final boolean loopbackOnly;
  private final Checkups checkups = new Checkups(System::nanoTime);

  Site(Supplier<Endpoint> sessions, boolean loopbackOnly) {
    this.sessions = sessions;
    this.loopbackOnly = loopbackOnly;
  }

  FullHttpResponse answer(HttpRequest request) {
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      FullHttpResponse refusal = Responses.text(METHOD_NOT_ALLOWED, "This port is read-only.");
      refusal.headers().set(HttpHeaderNames.ALLOW, "GET, HEAD");
      return refusal;
    }
    try (Endpoint server = sessions.get()) {
      boolean loggedIn = logIn(server, request.headers().get(HttpHeaderNames.AUTHORIZATION, ""));
      Object pong = server.call("PING");
      if (pong instanceof ErrorReply error && error.message().startsWith("NOAUTH")) {
        return challenge();
      }
      if (loopbackOnly && !loggedIn && !isLocal(request.headers().get(HttpHeaderNames.HOST, ""))) {
        return Responses.text(FORBIDDEN, "Use localhost or an IP address, or set a password.");
      }
      String path = new QueryStringDecoder(request.uri()).rawPath();
      if (path.equals("/healthz")) {
        Replies.text(pong);
        return Responses.text(OK, "ok");
      }
      return show(path, server);
    } catch (ReplyException e) {
      String error = String.valueOf(e.getMessage());
      return Responses.text(error.startsWith("NOPERM") ? FORBIDDEN : SERVICE_UNAVAILABLE, error);
    }
  }

  private FullHttpResponse show(String path, Endpoint server) {
    return switch (path) {
      case "/metrics" -> {
        Info info = Info.parse(Replies.text(server.call("INFO", "all")));
        yield Responses.ok(Metrics.CONTENT_TYPE, Metrics.render(info, RuleSummary.read(server)));
      }
      case "/api/live" -> Responses.json(Reading.take(server));
      case "/api/doctor" -> Responses.json(checkups.latest(server));
      default -> {
        Asset asset = Asset.BY_PATH.get(path);
        yield asset == null ? Responses.text(NOT_FOUND, "No such page.") : asset.load();
      }
    };
  }

  /** Passes HTTP Basic credentials to AUTH, byte for byte. No user means the default one. */
  private static boolean logIn(Endpoint server, String authorization) {
    if (!authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return false;
    }
    String pair;
    try {
      String encoded = authorization.substring(BASIC.length()).strip();
      pair = new String(Base64.getDecoder().decode(encoded), ISO_8859_1);
    } catch (IllegalArgumentException _) {
      return false;
    }
    int colon = pair.indexOf(':');
    byte[] password = pair.substring(colon + 1).getBytes(ISO_8859_1);
    String user = pair.substring(0, Math.max(colon, 0));
    // With a user's name, AUTH accepts any password for a default user that has none.
    Object reply =
        user.isEmpty() || user.equals("default")
            ? server.call("AUTH", password)
            : server.call("AUTH", user.getBytes(ISO_8859_1), password);
    return !(reply instanceof ErrorReply);
  }

  /** A web site can point its own name at 127.0.0.1, and its scripts could then read this port. */
  private static boolean isLocal(String hostAndPort) {
    String host = hostAndPort.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT);
    return host.isEmpty()
        || host.equals("localhost")
        || NetUtil.isValidIpV4Address(host)
        || NetUtil.isValidIpV6Address(host);
  }

  private static FullHttpResponse challenge() {
    FullHttpResponse response =
        Responses.text(
            UNAUTHORIZED, "Log in as an ACL user, or as \"default\" with the server's password.");
    response
        .headers()
        .set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Mayfly\", charset=\"UTF-8\"");
    return response;
  }
}
