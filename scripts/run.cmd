@echo off
rem Opens the window, or runs a subcommand: scripts\run train points.csv
setlocal
set "root=%~dp0.."
set "venv=%root%\.venv"
set "bin=%venv%\Scripts"
if exist "%bin%\pip.exe" goto install

rem Python may be a batch file, as with pyenv-win, and only comes back here if it is called.
rem tomllib came with 3.11, and its name has no sign that such a file could misread.
set "python=py -3"
call %python% -c "import tomllib" >nul 2>nul
if %errorlevel% equ 0 goto make
set "python=python"
call %python% -c "import tomllib" >nul 2>nul
if %errorlevel% equ 0 goto make
echo Perceptron GUI needs Python 3.11 or later. Install it from python.org, then run this again. 1>&2
goto failed

:make
rem Call expands its line again, so the path goes in only then.
call %python% -m venv "%%venv%%"
if %errorlevel% neq 0 goto failed

:install
rem pip runs again only when pyproject.toml has changed.
set "same=import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], shallow=False))"
"%bin%\python.exe" -I -S -c "%same%" "%root%\pyproject.toml" "%venv%\installed-onnx" 2>nul
if %errorlevel% equ 0 goto run
echo Installing Python packages. This takes a minute, once. 1>&2
"%bin%\python.exe" -m pip install --quiet --disable-pip-version-check -e "%root%[onnx]" 1>&2
if %errorlevel% neq 0 goto failed
copy /y "%root%\pyproject.toml" "%venv%\installed-onnx" >nul

:run
rem The launchers that pip makes hold the folder's full path, and would break if it moved.
"%bin%\python.exe" -I -S "%root%\scripts\relocate.py" "%venv%"
if %errorlevel% neq 0 goto failed
if "%~1"=="" goto window
"%bin%\python.exe" -P -m perceptron_gui %*
exit /b %errorlevel%

:window
start "" "%bin%\pythonw.exe" -P -c "from perceptron_gui.cli import window; raise SystemExit(window())"
exit /b 0

:failed
rem After a double click, the console would close before its message could be read.
if "%~1"=="" pause
exit /b 1
