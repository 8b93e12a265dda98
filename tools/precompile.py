"""Turn an archive of Python into bytecode, without what the page never imports.

The browser then downloads less and compiles nothing. This runs inside Pyodide.
"""

import ast
import importlib.util
import marshal
import re
import zipfile

UNUSED = re.compile(
    r"""
      .*\.(pyi|pxd|pyx|h|c|a|pc|ini|typed)$ | (.*/)?tests/
    | .*\.dist-info/
    | howsure/(cli/|__main__)
    | numpy/(f2py|fft|testing|_pyinstaller|_core/include|random/_examples)/
    | numpy/(conftest\.py|_core/(_\w+_tests|_simd)\.|linalg/lapack_lite\.)
    | (_pyrepl|dbm|email|http|multiprocessing|pydoc_data|sqlite3|unittest|wsgiref|xmlrpc)/
    | (concurrent/interpreters|xml/dom|xml/sax)/ | importlib/metadata/(?!__init__)
    | (logging/(config|handlers)|urllib/(request|robotparser))\.py$
    | (argparse|_pydatetime|_pydecimal|_pyio|doctest|ftplib|imaplib|mailbox|mimetypes|optparse
        |pdb|pickletools|poplib|profile|pstats|pydoc|smtplib|bdb|configparser|modulefinder
        |plistlib|socketserver|trace|wave|cmd|compileall|cProfile|filecmp|fileinput|getpass|netrc
        |pty|pyclbr|sched|shelve|symtable|tabnanny|timeit|tty|zipapp)\.py$
    """,
    re.VERBOSE,
)
# Every start imports these, though the page asks for no package's version, tar file or help text.
STAND_INS = {
    "importlib/metadata/__init__.py": b"class MetadataPathFinder: invalidate_caches = lambda: 0",
    "tarfile.py": b"pass",
    "numpy/_core/_add_newdocs.py": b"pass",
    "numpy/_core/_add_newdocs_scalars.py": b"pass",
}
_WITHOUT_DOCSTRINGS = 2
_UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)


def precompile(source: str, target: str, part: str) -> None:
    """Take the files whose names match the pattern `part`."""
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(target, "w") as compiled:
        for name in original.namelist():
            if name.endswith("/") or UNUSED.match(name) or not re.match(part, name):
                continue
            content = STAND_INS.get(name) or original.read(name)
            if name.endswith(".py"):
                tree = _with_brief_dataclasses(
                    ast.parse(content, name), name.startswith("howsure/")
                )
                code = compile(tree, name, "exec", dont_inherit=True, optimize=_WITHOUT_DOCSTRINGS)
                name, content = name + "c", _UNCHECKED_HEADER + marshal.dumps(code)
            # A bare ZipInfo has a fixed date, so the same sources give the same archive.
            compiled.writestr(zipfile.ZipInfo(name), content)


def _with_brief_dataclasses(tree: ast.Module, is_ours: bool) -> ast.Module:
    """Each writes and compiles its methods on import, which is a third of the page's imports.

    So none makes a docstring of its signature, and ours go without a repr and without the guards
    against assignment. The type checker enforces those, as do the tests outside the browser.
    """
    for node in (own for own in tree.body if isinstance(own, ast.ClassDef)):
        for mark in (own for own in node.decorator_list if "dataclass" in ast.unparse(own)):
            node.body += ast.parse(f"__doc__ = {node.name!r}").body
            if is_ours and isinstance(mark, ast.Call):
                said = {own.arg: ast.literal_eval(own.value) for own in mark.keywords}
                is_hashed = said.pop("frozen", False) and said.get("eq", True)
                said |= {"unsafe_hash": is_hashed, "repr": False}
                mark.keywords = [ast.keyword(n, ast.Constant(own)) for n, own in said.items()]
    return ast.fix_missing_locations(tree)
