// Another Windows program that is at work on the same files.
//
//   short FILE   prints the file's short name
//   share FILE   holds the file open, and lets others only read it
//   allow FILE   holds the file open, and lets others do anything to it, as our own index does
//   seize FILE   holds the file open, and lets nobody else open it
//
// A holder prints `held`. It then appends its input to the file, and lets go when the input ends.
#include <windows.h>

#include <stdio.h>

static int failure(void) {
  fprintf(stderr, "Windows error %lu\n", GetLastError());
  return 1;
}

static int print_short_name(const wchar_t *path) {
  wchar_t short_path[MAX_PATH];
  if (!GetShortPathNameW(path, short_path, MAX_PATH)) {
    return failure();
  }

  printf("%ls", wcsrchr(short_path, L'\\') + 1);
  return 0;
}

static int hold(const wchar_t *path, DWORD sharing) {
  HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, sharing, NULL, OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) {
    return failure();
  }
  puts("held");
  fflush(stdout);

  char text[256];
  DWORD length = fread(text, 1, sizeof text, stdin);
  SetFilePointer(file, 0, NULL, FILE_END);
  if (length > 0 && !WriteFile(file, text, length, &length, NULL)) {
    return failure();
  }
  return CloseHandle(file) ? 0 : failure();
}

int wmain(int count, wchar_t **words) {
  if (count != 3) {
    return 2;
  }
  if (wcscmp(words[1], L"short") == 0) {
    return print_short_name(words[2]);
  }
  if (wcscmp(words[1], L"allow") == 0) {
    return hold(words[2], FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE);
  }
  return hold(words[2], wcscmp(words[1], L"share") == 0 ? FILE_SHARE_READ : 0);
}
