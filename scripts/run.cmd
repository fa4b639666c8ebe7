@echo off
rem Opens the window, or runs a subcommand: scripts\run train points.csv
setlocal
set "root=%~dp0.."
set "venv=%root%\.venv"
set "bin=%venv%\Scripts"
if exist "%bin%\pip.exe" goto install

set "recent=import sys; sys.exit(sys.version_info < (3, 11))"
set "python=py -3"
%python% -c "%recent%" >nul 2>nul
if %errorlevel% equ 0 goto make
set "python=python"
%python% -c "%recent%" >nul 2>nul
if %errorlevel% equ 0 goto make
echo Perceptron GUI needs Python 3.11 or later. Install it from python.org, then run this again. 1>&2
goto failed

:make
%python% -m venv "%venv%"
if %errorlevel% neq 0 goto failed

:install
rem pip runs again only when pyproject.toml has changed.
set "same=import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], shallow=False))"
"%bin%\python.exe" -c "%same%" "%root%\pyproject.toml" "%venv%\installed-onnx" 2>nul
if %errorlevel% equ 0 goto run
echo Installing Python packages. This takes a minute, once. 1>&2
"%bin%\python.exe" -m pip install --quiet --disable-pip-version-check -e "%root%[onnx]" 1>&2
if %errorlevel% neq 0 goto failed
copy /y "%root%\pyproject.toml" "%venv%\installed-onnx" >nul

:run
if "%~1"=="" goto window
"%bin%\perceptron-gui.exe" %*
exit /b %errorlevel%

:window
start "" "%bin%\perceptron-window.exe"
exit /b 0

:failed
rem After a double click, the console would close before its message could be read.
if "%~1"=="" pause
exit /b 1
