package dev.mayfly.server.net;

import dev.mayfly.server.tls.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import javax.net.ssl.SSLEngine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a TLS channel look like a plain one to its {@link Connection}. Netty counts replies that
 * wait to be encrypted as the channel's pending bytes, so the output limits see them.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a close ends in channelInactive
final class TlsLayer extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(TlsLayer.class);
  private static final long HANDSHAKE_MILLIS = 10_000;

  /** A client that is dropped for not reading keeps its buffers for this long. */
  private static final long GOODBYE_MILLIS = 1;

  private final Tls tls;
  private final SSLEngine engine;

  private TlsLayer(Tls tls, SSLEngine engine) {
    this.tls = tls;
    this.engine = engine;
  }

  static void addTo(Channel channel, Tls tls) {
    SSLEngine engine = tls.newServerEngine();
    SslHandler handler = new SslHandler(engine);
    handler.setHandshakeTimeoutMillis(HANDSHAKE_MILLIS);
    handler.setCloseNotifyFlushTimeoutMillis(GOODBYE_MILLIS);
    // A peer that hangs up before the handshake, as a health check does, has no replies to wait
    // for.
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
    channel.pipeline().addLast(handler, new TlsLayer(tls, engine));
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslHandshakeCompletionEvent handshake) {
      context.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, handshake.isSuccess());
      Connection connection = context.pipeline().get(Connection.class); // none if it was refused
      if (!handshake.isSuccess()) {
        logFailure(context, handshake.cause());
      } else if (connection != null) {
        tls.logIn(connection.session(), engine.getSession());
      }
    } else if (event instanceof SslCloseCompletionEvent) {
      context.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
    } else {
      context.fireUserEventTriggered(event);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof DecoderException) {
      logFailure(context, cause);
      context.close();
    } else {
      context.fireExceptionCaught(cause);
    }
  }

  private static void logFailure(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("TLS with {} failed: {}", context.channel().remoteAddress(), cause.toString());
  }
}
