package dev.mayfly.server.core;

import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's state. The public fields are written only while its own command runs; other threads
 * may read them to describe it. The methods that reach a client from elsewhere say so.
 */
public final class Session {
  /** The state that a feature keeps for a session. */
  public interface Attachment {
    /** Undoes it all, on the session's thread: the session has ended, or has been RESET. */
    void release();

    /** Sets its fields of CLIENT LIST, and adds its letters to the flags. */
    default void describe(Map<String, Object> fields, StringBuilder flags) {}
  }

  /** As in CLIENT KILL TYPE; a normal client with subscriptions counts as pubsub. */
  public enum Role {
    NORMAL,
    REPLICA,
    PRIMARY
  }

  public enum Replies {
    ON,
    OFF,
    /** The next command gets no reply. */
    SKIP
  }

  public final long id;
  public final long createdMillis;
  public long lastActiveMillis;
  public long commandCount;
  public @Nullable Command lastCommand;
  public int database;
  public boolean resp3;
  public boolean authenticated;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";
  public Role role = Role.NORMAL;
  public Replies replies = Replies.ON;
  public boolean subscribed;
  public boolean noEvict;
  public boolean noTouch;
  public boolean importSource;
  public boolean closeAfterReply;
  public @Nullable Transaction transaction;

  /** None for the server's own sessions, which may do anything. */
  public volatile @Nullable Account user;

  /** It repeats a log: no gate or limit applies, and keys live until the log deletes them. */
  public boolean replaying;

  private final Link link;
  private final Sessions sessions;
  private final AtomicLong heldBytes = new AtomicLong();
  private final Map<Class<?>, Attachment> attachments = new ConcurrentHashMap<>(2);
  private final Queue<byte[]> mail = new ConcurrentLinkedQueue<>();
  private final AtomicLong mailBytes = new AtomicLong();
  private final long maxMailBytes;
  private final Queue<byte[]> afterReply = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Thread standIn;
  private volatile boolean suspended;
  private volatile boolean killed;

  Session(long id, Link link, long nowMillis, Sessions sessions) {
    this.id = id;
    this.link = link;
    this.createdMillis = nowMillis;
    this.lastActiveMillis = nowMillis;
    this.sessions = sessions;
    this.maxMailBytes = sessions.bufferLimitBytes();
  }

  public Link link() {
    return link;
  }

  public String userName() {
    Account account = user;
    return account == null ? "(superuser)" : account.name();
  }

  /** Whether the client is in this process or on loopback. */
  public boolean isLocal() {
    return !(link.remoteAddress() instanceof InetSocketAddress remote)
        || remote.getAddress().isLoopbackAddress();
  }

  public <T extends Attachment> @Nullable T attachment(Class<T> type) {
    return type.cast(attachments.get(type));
  }

  /** The attachment of this type, which is made if there is none. */
  public <T extends Attachment> T attach(Class<T> type, Supplier<T> maker) {
    return type.cast(attachments.computeIfAbsent(type, unused -> maker.get()));
  }

  /** Removes and releases the attachment of this type, if there is one. */
  public void detach(Class<?> type) {
    Attachment attachment = attachments.remove(type);
    if (attachment != null) {
      attachment.release();
    }
  }

  /** Ends the transaction, if there is one, and the watch on keys. */
  public void endTransaction() {
    transaction = null;
    detach(Transaction.Watch.class);
  }

  public void detachAll() {
    attachments.keySet().forEach(this::detach);
  }

  public Collection<Attachment> attachments() {
    return attachments.values();
  }

  /**
   * Sends an encoded frame, from any thread. It follows the reply of any command that is running.
   */
  public void send(byte[] frame) {
    if (Thread.currentThread().equals(standIn)) {
      afterReply.add(frame);
    } else {
      post(frame);
    }
  }

  /** Runs the suspended command on this thread. What that sends the session follows its reply. */
  public void standIn(Runnable command) {
    standIn = Thread.currentThread();
    try {
      command.run();
    } finally {
      standIn = null;
      for (byte[] frame = afterReply.poll(); frame != null; frame = afterReply.poll()) {
        post(frame);
      }
    }
  }

  private void post(byte[] frame) {
    if (killed) {
      return;
    }
    mail.add(frame);
    long bytes = mailBytes.addAndGet(frame.length + 1L);
    sessions.noteGrowth(bytes - frame.length - 1, bytes);
    if (bytes > maxMailBytes) {
      kill();
    } else {
      link.wake();
    }
  }

  public void dropMail() {
    byte[] frame = takeMail();
    while (frame != null) {
      frame = takeMail();
    }
  }

  public boolean hasMail() {
    return mailBytes.get() != 0;
  }

  public byte @Nullable [] takeMail() {
    byte[] frame = mail.poll();
    if (frame != null) {
      mailBytes.addAndGet(-frame.length - 1L);
    }
    return frame;
  }

  /** The running command gives no reply, and no other runs, until {@link #resume}. */
  public void suspend() {
    suspended = true;
  }

  /** Gives the suspended command's encoded reply, from any thread. */
  public void resume(byte[] reply) {
    if (replies == Replies.ON) {
      post(reply);
    }
    suspended = false;
    link.wake();
  }

  public boolean isSuspended() {
    return suspended;
  }

  /** Ends the session soon, from any thread. */
  public void kill() {
    killed = true;
    dropMail(); // its loop may be busy for long enough that more would fill the heap
    link.wake();
  }

  /** Whether the session has ended or is about to. */
  public boolean isKilled() {
    return killed;
  }

  /**
   * Counts heap that a feature keeps for this session, or with a negative number gives it back. Any
   * thread may call this. It may get the session killed, which a loop over arguments should check.
   */
  public void hold(long bytes) {
    long held = heldBytes.addAndGet(bytes);
    sessions.noteGrowth(held - bytes, held);
  }

  /** The heap of its queued transaction, its names, and what features {@link #hold} for it. */
  public long stateBytes() {
    Transaction queued = transaction;
    long names = (long) name.length() + libraryName.length() + libraryVersion.length();
    return heldBytes.get() + names + (queued == null ? 0 : queued.bytes());
  }

  /** The memory of its requests, its state and its unread replies. */
  public long bufferedBytes() {
    return link.inputBytes() + link.outputBytes() + heapBytes();
  }

  /** Its state, and the messages that its loop has yet to take. */
  public long heapBytes() {
    return mailBytes.get() + stateBytes();
  }
}
