<#
.SYNOPSIS
Installs hookwarden for the current user.

.PARAMETER Release
The URL or folder that holds the archives and SHA256SUMS. It defaults to $env:HOOKWARDEN_RELEASE,
then to this script's own folder.

.PARAMETER BinDir
Where the binary goes. It defaults to $env:HOOKWARDEN_BIN_DIR, then to
%LOCALAPPDATA%\Programs\hookwarden.

.EXAMPLE
powershell -NoProfile -ExecutionPolicy Bypass -File install.ps1 RELEASE
#>
param(
  [string]$Release = $env:HOOKWARDEN_RELEASE,
  [string]$BinDir = $env:HOOKWARDEN_BIN_DIR
)

$ErrorActionPreference = 'Stop'
# Drawing progress makes a download many times slower in Windows PowerShell.
$ProgressPreference = 'SilentlyContinue'
$archive = 'hookwarden-windows-x64.zip'

if (-not $Release) {
  $Release = $PSScriptRoot
  if (-not $Release -or -not (Test-Path -LiteralPath (Join-Path $Release 'SHA256SUMS'))) {
    throw "Name the release's URL or folder, or set HOOKWARDEN_RELEASE"
  }
}
if (-not $BinDir) { $BinDir = Join-Path $env:LOCALAPPDATA 'Programs\hookwarden' }

# The work folder is beside the target, so that the last step is one rename.
$work = Join-Path $BinDir ".hookwarden-$PID"
New-Item -ItemType Directory -Force -Path $work | Out-Null
try {
  foreach ($name in 'SHA256SUMS', $archive) {
    $copy = Join-Path $work $name
    try {
      if ($Release -match '^https?://') {
        Invoke-WebRequest -UseBasicParsing -Uri "$($Release.TrimEnd('/'))/$name" -OutFile $copy
      } else {
        Copy-Item -LiteralPath (Join-Path $Release $name) -Destination $copy
      }
    } catch {
      throw "Cannot fetch $name from ${Release}: $($_.Exception.Message)"
    }
  }

  $download = Join-Path $work $archive
  $actual = (Get-FileHash -Algorithm SHA256 -LiteralPath $download).Hash
  if ((Get-Content -LiteralPath (Join-Path $work 'SHA256SUMS')) -notcontains "$actual  $archive") {
    throw "The checksum of $archive is wrong; nothing was installed"
  }

  # The destination is read as a pattern, in which brackets must be escaped.
  Expand-Archive -LiteralPath $download -DestinationPath ($work -replace '[][]', '`$&')
  $target = Join-Path $BinDir 'hookwarden.exe'
  Move-Item -Force -LiteralPath (Join-Path $work 'hookwarden.exe') -Destination $target
} finally {
  Remove-Item -Recurse -Force -LiteralPath $work
}

Write-Output "Installed $target"
if (($env:PATH -split ';') -contains $BinDir) {
  Write-Output 'To register its hooks: hookwarden install'
} else {
  $quoted = $target -replace "'", "''"
  Write-Output "That folder is not on PATH. To register its hooks: & '$quoted' install"
}
