// Runs a program on Linux, and stops it before each system call that changes a disk.
//
//   stepper PROGRAM ARGUMENT...
//
// It writes the call's name as a line to descriptor 3, and reads a number from there: 0 lets the
// call go ahead, -1 kills the program, and any other is the error that the call fails with.
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNEL = 3, GO = 0, KILL = -1 };

static const struct {
  int number;
  const char *name;
} CALLS[] = {
    {SYS_openat, "create"},   {SYS_write, "write"},     {SYS_ftruncate, "truncate"},
    {SYS_fsync, "flush"},     {SYS_linkat, "link"},     {SYS_unlinkat, "unlink"},
    {SYS_mkdirat, "mkdir"},   {SYS_renameat, "rename"}, {SYS_renameat2, "rename if free"},
#ifdef SYS_rename
    {SYS_rename, "rename"},   {SYS_unlink, "unlink"},   {SYS_mkdir, "mkdir"},
#endif
};
enum { CALL_COUNT = sizeof CALLS / sizeof *CALLS };

// Gives a descriptor on which the calls of this process and its threads arrive.
static int divert_calls(void) {
  struct sock_filter code[CALL_COUNT + 3] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
  for (int i = 0; i < CALL_COUNT; i++) {
    code[i + 1] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, CALLS[i].number, CALL_COUNT - i, 0);
  }
  code[CALL_COUNT + 1] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
  code[CALL_COUNT + 2] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF);

  struct sock_fprog filter = {CALL_COUNT + 3, code};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
}

static int is_file(const struct seccomp_notif *call) {
  char path[64];
  struct stat status;
  snprintf(path, sizeof path, "/proc/%u/fd/%d", call->pid, (int)call->data.args[0]);
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// NULL for a call that changes no disk.
static const char *name_of(const struct seccomp_notif *call) {
  int number = call->data.nr;
  if ((number == SYS_write && !is_file(call)) ||
      (number == SYS_openat && !(call->data.args[2] & O_CREAT))) {
    return NULL;
  }

  if (number == SYS_renameat2 && call->data.args[4] != RENAME_NOREPLACE) {
    return call->data.args[4] == RENAME_EXCHANGE ? "exchange" : "rename";
  }

  int i = 0;
  while (CALLS[i].number != number) {
    i++;
  }
  return CALLS[i].name;
}

static void answer_next(int listener, pid_t child, FILE *verdicts) {
  struct seccomp_notif call = {0};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) {
    return;
  }

  int verdict = GO;
  const char *name = name_of(&call);
  if (name && (dprintf(CHANNEL, "%s\n", name) < 0 || fscanf(verdicts, "%d", &verdict) != 1)) {
    verdict = KILL;
  }
  if (verdict == KILL) {
    kill(child, SIGKILL);
    return;
  }

  struct seccomp_notif_resp answer = {.id = call.id, .error = -verdict};
  answer.flags = verdict == GO ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0;
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

int main(int count, char **words) {
  volatile int *listener = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  fcntl(CHANNEL, F_SETFD, FD_CLOEXEC);

  // The child shares our descriptors until it runs the program, and we wait until then.
  pid_t child = syscall(SYS_clone, CLONE_FILES | CLONE_VFORK | SIGCHLD, 0, 0, 0, 0);
  if (child == 0) {
    *listener = divert_calls();
    if (count > 1 && *listener >= 0) {
      execv(words[1], words + 1);
    }
    _exit(127);
  }

  FILE *verdicts = fdopen(CHANNEL, "r");
  struct pollfd events[] = {{syscall(SYS_pidfd_open, child, 0), POLLIN}, {*listener, POLLIN}};
  while (poll(events, 2, -1) > 0 && !events[0].revents) {
    if (events[1].revents & POLLIN) {
      answer_next(*listener, child, verdicts);
    }
  }

  int status;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
