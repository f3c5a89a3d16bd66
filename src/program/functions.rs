//! What the functions of scripting languages' standard libraries do with files and paths.

use super::options::listed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Does {
    /// Reads or writes its first argument, as its mode says.
    Open,
    Read,
    /// Reads `.env`, unless it is given another file.
    ReadEnvironment,
    Write,
    Remove,
    Move,
    Copy,
    Link,
    Run,
    ChangeFolder,
    // The rest only give a value.
    Same,
    JoinPaths,
    JoinText,
    /// A path from the script's own folder.
    Beside,
    WithSuffix,
    WithName,
    Split,
    Format,
    Replace,
    Folder,
    Name,
    Glob,
    GlobBelow,
    ListNames,
    ListPaths,
    Walk,
    CurrentFolder,
    Home,
    Variable,
    /// A test that narrows which strings a variable stands for.
    EndsWith,
    Nothing,
}

/// `owner.name` is that very function, `.name` a method whose receiver is its first argument,
/// `name()` one that is called by itself, and a bare name a function of any module.
const FUNCTIONS: &[(&str, Does)] = &[
    (
        "open .open openSync fopen File.new fileinput.input FileInput",
        Does::Open,
    ),
    (
        "readFile readFileSync createReadStream readTextFile readTextFileSync \
            readJson readJsonSync require import .read_text .read_bytes .read File.read \
            IO.read File.readlines IO.readlines File.foreach IO.foreach File.binread \
            Bun.file load_file read_csv read_json read_table read_excel read_parquet \
            loadtxt read_file file_get_contents parse_ini_file readfile config.read \
            parser.read run_path linecache.getline",
        Does::Read,
    ),
    (
        "load_dotenv dotenv_values loadEnvFile dotenv.config Dotenv.load",
        Does::ReadEnvironment,
    ),
    (
        "writeFile writeFileSync appendFile appendFileSync createWriteStream \
            writeTextFile writeTextFileSync outputFile outputFileSync writeJson \
            writeJsonSync outputJson outputJsonSync truncateSync os.truncate fs.truncate \
            File.truncate .write_text .write_bytes .touch .write File.write IO.write \
            File.binwrite Bun.write to_json to_csv to_parquet to_excel savetxt \
            write_file file_put_contents urlretrieve",
        Does::Write,
    ),
    (
        "os.remove remove() unlink .unlink unlinkSync rm rmSync rmtree rmdirSync \
            removeSync emptyDirSync File.delete rm_f rm_r rm_rf Deno.remove fs.remove \
            remove_tree",
        Does::Remove,
    ),
    (
        "rename .rename renameSync os.replace move moveSync mv",
        Does::Move,
    ),
    (
        "shutil.copy copy() fs.copy FileUtils.copy copy2 copyfile copytree copyFile \
            copyFileSync cp cpSync copySync cp_r",
        Does::Copy,
    ),
    ("symlink symlinkSync", Does::Link),
    (
        "system exec execSync execFile execFileSync spawn spawnSync popen Popen run \
            call check_call check_output getoutput shell_exec passthru capture2 capture3 \
            execa",
        Does::Run,
    ),
    ("chdir", Does::ChangeFolder),
    (
        "str String list sorted set tuple reversed enumerate fspath abspath realpath \
            normpath realpathSync expand_path .resolve .absolute .as_posix .toString \
            .to_s .strip .trim .sort .slice .items .values .keys .expanduser Object.keys \
            Object.values fileURLToPath which",
        Does::Same,
    ),
    (
        "Path PurePath Pathname.new join resolve .joinpath catfile",
        Does::JoinPaths,
    ),
    (".join", Does::JoinText),
    ("URL", Does::Beside),
    (".with_suffix", Does::WithSuffix),
    (".with_name", Does::WithName),
    (".split split", Does::Split),
    (".format", Does::Format),
    (".replace .replaceAll .sub .gsub", Does::Replace),
    ("dirname", Does::Folder),
    ("basename", Does::Name),
    ("glob iglob .glob globSync glob.sync", Does::Glob),
    (".rglob", Does::GlobBelow),
    (
        "listdir readdir readdirSync Dir.children Dir.entries scandir",
        Does::ListNames,
    ),
    (".iterdir os.scandir", Does::ListPaths),
    ("walk", Does::Walk),
    ("getcwd cwd pwd", Does::CurrentFolder),
    ("home homedir expanduser", Does::Home),
    ("getenv environ.get", Does::Variable),
    (".endswith .endsWith", Does::EndsWith),
    (".exec .call .run .remove .copy", Does::Nothing),
];

/// `name` is spelt as in the table.
pub fn find(name: &str) -> Option<Does> {
    FUNCTIONS
        .iter()
        .find(|(names, _)| listed(names, name))
        .map(|(_, does)| *does)
}
