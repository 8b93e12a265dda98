from howsure.exports.analysis import analysis_file, file_names


def analysis_files(analysis, keep="all", format="csv"):
    names = file_names(analysis, format)
    return {name: b"".join(analysis_file(analysis, name, keep)) for name in names}
