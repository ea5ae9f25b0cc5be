!string = !dfops.string
!strings = tensor<?x!dfops.string>

func.func @main() -> (!strings, !string, tensor<?x?xi64>, tensor<?xi64>, tensor<2xf64>, tensor<2xf64>, tensor<3xi64>) {
  %line = dfops.string_constant "a, né!" : !string
  %marks = dfops.string_constant "[[:punct:]] ?" : !string
  %dash = dfops.string_constant "-" : !string
  %plain = dfops.string_replace %line, %marks, %dash {once} : !string
  %codes, %splits = dfops.string_decode %plain {utf8} : !string
  %letters = dfops.string_encode %codes : tensor<?xi32>
  %spaced = dfops.string_join_runs %letters, %splits {separator = " "} : !strings, tensor<?xi64>
  %summary = dfops.string_summary %codes {edge = 1} : tensor<?xi32>

  %examples = dfops.string_constant ["\0A\0C\0A\0A\0A\01n\12\05\1A\03\0A\01\07", ""] : tensor<2x!string>
  %keys = dfops.string_constant ["n"] : tensor<1x!string>
  %counts, %numbers = dfops.parse_examples %examples, %keys
      : tensor<2x!string>, tensor<1x!string> -> tensor<?x?xi64>, tensor<?xi64>

  %stream = arith.constant dense<[0, 0, 42]> : tensor<3xi64>
  %parameters = arith.constant dense<[0.5, 20.0]> : tensor<2xf64>
  %gamma = dfops.random_gamma %stream, %parameters : tensor<2xf64>
  %poisson = dfops.random_poisson %stream, %parameters : tensor<2xf64>
  %classes, %tries = dfops.random_classes %stream {range = 100, zipf, unique} : tensor<3xi64>
  return %spaced, %summary, %counts, %numbers, %gamma, %poisson, %classes
      : !strings, !string, tensor<?x?xi64>, tensor<?xi64>, tensor<2xf64>, tensor<2xf64>, tensor<3xi64>
}
