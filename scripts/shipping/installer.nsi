; The installer for one user, which needs no administrator. windows.py defines the names in capitals.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
!ifdef DRAFT
  SetCompress off
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 64
!endif
!include MUI2.nsh
!include WinVer.nsh

!define NAME "Perceptron GUI"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\PerceptronGUI"
!define KIND "PerceptronGUI.Project"
!define WINDOW "$INSTDIR\perceptron-window.exe"
Name "${NAME}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTED}" InstallLocation
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a library that is in use. Half an upgrade would not run.
!macro RequireClosed
  ${Do}
    ClearErrors
    ${IfNot} ${FileExists} "$INSTDIR\python\${LIBRARY}"
      ${Break}
    ${EndIf}
    FileOpen $0 "$INSTDIR\python\${LIBRARY}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "${NAME} is open. Save your work and close it." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro ChangePath how
  nsExec::Exec '"$INSTDIR\python\python.exe" "$INSTDIR\python\path_entry.py" ${how}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "${NAME} needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section "${NAME}"
  SectionIn RO
  !insertmacro RequireClosed
  ; An earlier version removes its own files, so that none of them is left to be imported.
  ReadRegStr $1 HKCU "${LISTED}" InstallLocation
  ${If} ${FileExists} "$1\uninstall-perceptron-gui.exe"
    ExecWait '"$1\uninstall-perceptron-gui.exe" /S _?=$1' $0
    ${If} $0 != 0
      SetErrorLevel 2
      Abort "The earlier version in $1 could not be removed. Close it, and try again."
    ${EndIf}
    Delete "$1\uninstall-perceptron-gui.exe"
    RMDir "$1"
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${STAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall-perceptron-gui.exe"
  SetOutPath "$DOCUMENTS" ; A shortcut starts in this folder.
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOW}"
  WriteRegStr HKCU "Software\Classes\.perceptron" "" "${KIND}"
  WriteRegStr HKCU "Software\Classes\${KIND}" "" "${NAME} project"
  WriteRegStr HKCU "Software\Classes\${KIND}\DefaultIcon" "" '"${WINDOW}",0'
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
  WriteRegStr HKCU "${LISTED}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall-perceptron-gui.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall-perceptron-gui.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; File types have changed.
SectionEnd

Section "The command perceptron-gui, for a terminal"
  !insertmacro ChangePath add
SectionEnd

Section Uninstall
  !insertmacro RequireClosed
  !insertmacro ChangePath remove
  ; Each file is named, so that anything else in these folders stays.
  !include "${REMOVALS}"
  Delete "$INSTDIR\uninstall-perceptron-gui.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.perceptron" ""
  ${If} $0 == "${KIND}"
    DeleteRegKey HKCU "Software\Classes\.perceptron"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${KIND}"
  DeleteRegKey HKCU "${LISTED}"
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
  SetErrorLevel 0
SectionEnd
