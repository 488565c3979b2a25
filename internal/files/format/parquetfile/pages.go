package parquetfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// maxPageBytes limits what reading a row holds in memory: each column's
// dictionary and one of its pages, unpacked. Writers aim at 1 MB a page, though
// DuckDB's reach 100 MB.
const maxPageBytes = 512 << 20

// checkPages refuses a file whose pages are too large, from their headers alone.
func checkPages(data io.ReaderAt, groups []format.RowGroup, limit int64) error {
	for g, group := range groups {
		var held int64
		for _, column := range group.Columns {
			bytes, err := largestPages(data, &column.MetaData)
			if err != nil {
				return damaged(err)
			}
			held += bytes
		}
		if held > limit {
			return fmt.Errorf("reading row group %d needs %d MB of pages at once, and the limit is %d; write the file with smaller row groups",
				g+1, held>>20, limit>>20)
		}
	}
	return nil
}

// largestPages returns the unpacked size of a chunk's dictionary and largest page.
func largestPages(data io.ReaderAt, chunk *format.ColumnMetaData) (int64, error) {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	end, buffer := start+chunk.TotalCompressedSize, bufio.NewReaderSize(nil, 256)
	var dictionary, largest int64
	for at := start; at < end; {
		buffer.Reset(io.NewSectionReader(data, at, end-at))
		var header format.PageHeader
		reader := new(thrift.CompactProtocol).NewReader(buffer)
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return 0, err
		}
		if header.CompressedPageSize < 0 || header.UncompressedPageSize < 0 {
			return 0, errors.New("a page has a negative size")
		}
		size := int64(max(header.UncompressedPageSize, header.CompressedPageSize))
		if header.Type == format.DictionaryPage {
			dictionary += size
		} else {
			largest = max(largest, size)
		}
		at += int64(reader.BytesRead()) + int64(header.CompressedPageSize)
	}
	return dictionary + largest, nil
}

// tolerateEmptyPages reads no bytes as no values under every codec. Spark
// writes a version 2 page of only nulls that way, and still marks it compressed.
func tolerateEmptyPages() parquet.FileOption {
	var codecs []compress.Codec
	for code := format.Snappy; code <= format.Lz4Raw; code++ {
		codecs = append(codecs, tolerant{parquet.LookupCompressionCodec(code)})
	}
	return parquet.FileCompressionCodecs(codecs...)
}

type tolerant struct{ compress.Codec }

func (t tolerant) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		return dst[:0], nil
	}
	return t.Codec.Decode(dst, src)
}
