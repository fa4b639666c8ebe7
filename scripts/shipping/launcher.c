/* Runs Perceptron GUI in the Python of the folder beside it, under its own name and icon.
   ENTRY is the function of perceptron_gui.cli to call, and LIBRARY is Python's DLL. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int wmain(int count, wchar_t **words) {
    static wchar_t path[32768];
    GetModuleFileNameW(NULL, path, 32000);
    wcscpy(wcsrchr(path, L'\\'), L"\\python");
    AddDllDirectory(path); /* Compiled modules find the C++ runtime there. */
    wcscat(path, L"\\" LIBRARY);
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!python) {
        MessageBoxW(NULL, L"A file is missing. Install the program again.", L"Perceptron GUI", MB_ICONERROR);
        return 1;
    }
    wchar_t **arguments = calloc(count + 3, sizeof *arguments);
    arguments[0] = words[0];
    arguments[1] = L"-c";
    arguments[2] = L"import sys, perceptron_gui.cli as cli; sys.exit(cli." ENTRY L"())";
    memcpy(arguments + 3, words + 1, (count - 1) * sizeof *words);
    int (*run)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");
    return run(count + 2, arguments);
}
